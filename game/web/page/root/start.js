// Loads the game's scripts. It stays outside their folder, so that it is still there when a cached page names a folder
// that a newer bundle has replaced.

import(`./${document.body.dataset.files}/main.js`).catch((error) => {
  console.error(error);
  const text = document.createElement("p");
  text.textContent =
    "The game did not load, perhaps because it has been updated. Reload the page. If that does not help, update the browser.";
  document.getElementById("progress")?.replaceWith(text);
});
