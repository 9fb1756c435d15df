// What must not wait for the server. Dash replaces elements freely, so all listen on the document.
import { watchDownloads } from "./lib/page/downloads.mjs";
import { watchDrawer } from "./lib/page/drawer.mjs";
import { watchControls } from "./lib/framework/edits.mjs";
import { watchFocus } from "./lib/page/focus.mjs";
import { watchTerms } from "./lib/page/glossary.mjs";
import { watchLiveParts } from "./lib/lab/live.mjs";
import { refresh, watchRequests } from "./lib/framework/requests.mjs";
import { watchOwnership } from "./lib/page/ownership.mjs";
import { watchPlots } from "./lib/plots/wiring.mjs";
import { watchOpenings } from "./lib/page/opened_parts.mjs";
import { watchPresenterKeys } from "./lib/page/presenter.mjs";
import { watchFigureSaving } from "./lib/plots/save_dialog.mjs";
import { watchSharing } from "./lib/page/share_dialog.mjs";
import { watchSliders } from "./lib/page/sliders.mjs";
import { watchTheme } from "./lib/page/visitor.mjs";
import { watchUploads } from "./lib/page/upload.mjs";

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
