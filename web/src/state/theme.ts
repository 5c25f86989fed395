import { Store } from "./store";

const THEME_KEY = "heliostat-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export const isDark = new Store(false);

function applyTheme(): void {
  const theme = localStorage.getItem(THEME_KEY) ?? (prefersDark.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = theme;
  isDark.set(theme === "dark");
}

/** A switch back to the system's theme follows the system from then on. */
export function switchTheme(): void {
  if (isDark.value === prefersDark.matches) {
    localStorage.setItem(THEME_KEY, isDark.value ? "light" : "dark");
  } else {
    localStorage.removeItem(THEME_KEY);
  }
  applyTheme();
}

prefersDark.addEventListener("change", applyTheme);
applyTheme();
