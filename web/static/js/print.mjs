// Paper is white, and nothing on it can be unfolded.
const { dataset } = document.documentElement;

addEventListener("beforeprint", () => {
  const { theme } = dataset;
  const folds = document.querySelectorAll("details.sd-dropdown:not([open])");
  const show = (shownTheme, open) => {
    dataset.theme = shownTheme;
    for (const fold of folds) fold.open = open;
  };
  show("light", true);
  addEventListener("afterprint", () => show(theme, false), { once: true });
});
