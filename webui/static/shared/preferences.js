// What this phone remembers for itself.

const KEY = "kings-corner";

function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const preferences = { sound: false, speech: false, theme: "auto", text: "normal", quarterTurns: 0, ...load() };

export function prefer(changes) {
  Object.assign(preferences, changes);
  document.documentElement.dataset.theme = preferences.theme;
  document.documentElement.dataset.text = preferences.text;
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    // Private browsing: the choice lasts until the page closes.
  }
}
