// The entry point of the spectators' page.
import { initializeLivePage } from "#live";
import { initializeViewer } from "#viewer";

initializeViewer();
initializeLivePage();
