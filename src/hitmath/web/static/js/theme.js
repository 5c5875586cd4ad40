// The system's choice of light or dark. The styles follow it by themselves, but a chart has to be drawn again.

const dark = matchMedia("(prefers-color-scheme: dark)");

export const theme = () => (dark.matches ? "dark" : "light");

export const onTheme = (listener) => dark.addEventListener("change", listener);
