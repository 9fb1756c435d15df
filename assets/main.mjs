// What must not wait for the server. Dash replaces elements freely, so all listen on the document.
import { watchControls, watchSliders } from "./lib/framework/edits.mjs";
import { refresh, watchRequests } from "./lib/framework/requests.mjs";
import { watchLiveParts } from "./lib/lab/live.mjs";
import { watchDownloads, watchFigureSaving } from "./lib/page/downloads.mjs";
import { watchFocus, watchOpenings, watchPlace, watchPresenterKeys, watchSidebar } from "./lib/page/navigation.mjs";
import { watchTerms } from "./lib/page/notices.mjs";
import { watchOwnership } from "./lib/page/ownership.mjs";
import { watchSharing } from "./lib/page/share_dialog.mjs";
import { watchUploads } from "./lib/page/uploads.mjs";
import { watchLessons, watchTheme } from "./lib/page/visitor.mjs";
import { watchPlots } from "./lib/plots/links.mjs";

watchControls();
watchFigureSaving();
watchFocus();
watchLessons();
watchLiveParts();
watchOpenings();
watchOwnership();
watchPlace();
watchPlots();
watchPresenterKeys();
watchSharing();
watchDownloads(); // after watchSharing, which may hold a download back
watchSidebar();
watchSliders();
watchTerms();
watchTheme(refresh);
watchUploads();
watchRequests();
