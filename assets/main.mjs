// What must not wait for the server. Dash replaces elements freely, so all listen on the document.
import { watchDrawer } from "./lib/drawer.mjs";
import { watchControls } from "./lib/edits.mjs";
import { watchTerms } from "./lib/glossary.mjs";
import { watchPlots } from "./lib/linking.mjs";
import { watchLiveParts } from "./lib/live.mjs";
import { watchMath } from "./lib/math.mjs";
import { watchPresenterKeys } from "./lib/presenter.mjs";
import { watchUploads } from "./lib/upload.mjs";

watchControls();
watchDrawer();
watchLiveParts();
watchMath();
watchPlots();
watchPresenterKeys();
watchTerms();
watchUploads();
