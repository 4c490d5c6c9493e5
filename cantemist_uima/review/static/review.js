import "./pages.js";
import "./keys.js";
import "./picker.js";
import "./filters.js";
