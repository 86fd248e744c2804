// What this phone remembers for itself.

const KEY = "kings-corner";

function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const preferences = { sound: false, speech: false, theme: "auto", quarterTurns: 0, ...load() };

export function prefer(changes) {
  Object.assign(preferences, changes);
  document.documentElement.dataset.theme = preferences.theme;
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    // Private browsing: the choice lasts until the page closes.
  }
}
