// What must not wait for the server. Dash replaces elements freely, so all listen on the document.
import { watchDrawer } from "./lib/drawer.mjs";
import { watchControls } from "./lib/edits.mjs";
import { watchTerms } from "./lib/glossary.mjs";
import { watchPlots } from "./lib/linking.mjs";
import { watchLiveParts } from "./lib/live.mjs";
import { watchOpenings } from "./lib/revealing.mjs";
import { watchPresenterKeys } from "./lib/presenter.mjs";
import { watchFigureSaving } from "./lib/saving.mjs";
import { watchSliders } from "./lib/sliders.mjs";
import { watchUploads } from "./lib/upload.mjs";

watchControls();
watchDrawer();
watchFigureSaving();
watchLiveParts();
watchOpenings();
watchPlots();
watchPresenterKeys();
watchSliders();
watchTerms();
watchUploads();
