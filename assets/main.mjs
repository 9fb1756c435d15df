// What must not wait for the server. Dash replaces elements freely, so all listen on the document.
import { watchDownloads } from "./lib/downloads.mjs";
import { watchDrawer } from "./lib/drawer.mjs";
import { watchControls } from "./lib/edits.mjs";
import { watchFocus } from "./lib/focus.mjs";
import { watchTerms } from "./lib/glossary.mjs";
import { watchLiveParts } from "./lib/live.mjs";
import { watchCallbacks } from "./lib/notices.mjs";
import { watchOwnership } from "./lib/ownership.mjs";
import { watchPlots } from "./lib/plots.mjs";
import { watchOpenings } from "./lib/revealing.mjs";
import { watchPresenterKeys } from "./lib/presenter.mjs";
import { watchFigureSaving } from "./lib/saving.mjs";
import { watchSharing } from "./lib/sharing.mjs";
import { watchSliders } from "./lib/sliders.mjs";
import { watchUploads } from "./lib/upload.mjs";

watchCallbacks();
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
watchUploads();
