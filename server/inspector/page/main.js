// The entry point of the inspector's page. Each panel sets itself up when it is imported. A panel polls the server
// through api.js, and redraws when the parts of state.js that it watches change.
import "./bandwidth.js";
import "./browser.js";
import "./client.js";
import "./clients.js";
import "./legend.js";
import "./map.js";
import "./object.js";
import "./pause.js";
import "./spaces.js";
import "./status.js";
import "./ticks.js";
