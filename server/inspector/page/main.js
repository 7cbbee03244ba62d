// Each panel sets itself up when it is imported.
import "./bandwidth.js";
import "./browser.js";
import "./client.js";
import "./clients.js";
import "./legend.js";
import "./map.js";
import "./object.js";
import "./pause.js";
import "./status.js";
import "./ticks.js";
