// What must not wait for the server. Dash replaces elements freely, so all listen on the document.
import { watchControls, watchSliders } from "./lib/framework/edits.mjs";
import { refresh, watchRequests } from "./lib/framework/requests.mjs";
import { watchLiveParts } from "./lib/lab/live.mjs";
import { watchDownloads, watchFigureSaving } from "./lib/page/downloads.mjs";
import { watchDrawer, watchFocus, watchOpenings, watchPresenterKeys } from "./lib/page/navigation.mjs";
import { watchTerms } from "./lib/page/notices.mjs";
import { watchSharing } from "./lib/page/share_dialog.mjs";
import { watchOwnership, watchUploads } from "./lib/page/uploads.mjs";
import { watchTheme } from "./lib/page/visitor.mjs";
import { watchPlots } from "./lib/plots/links.mjs";

watchControls();
watchDrawer();
watchFigureSaving();
watchFocus();
watchLiveParts();
watchOpenings();
watchOwnership();
watchPlots();
watchPresenterKeys();
watchSharing();
watchDownloads(); // after watchSharing, which may hold a download back
watchSliders();
watchTerms();
watchTheme(refresh);
watchUploads();
watchRequests();
