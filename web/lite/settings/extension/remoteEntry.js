// The course's changes to Jupyter. They are few enough to speak module federation without a bundler.
{
  /** Jupyter takes a relative link for one of its own files. Leave the chapters' to the browser. */
  async function linkToChapters(shared) {
    const [rendermime] = Object.values(shared["@jupyterlab/rendermime"]);
    const resolver = (await rendermime.get())().RenderMimeRegistry.UrlResolver.prototype;
    const isLocal = resolver.isLocal;
    resolver.isLocal = function (url, ...rest) {
      return !url.startsWith("../../chapters/") && isLocal.call(this, url, ...rest);
    };
  }

  /**
   * A notebook and its chapter link to each other, so it is soon open in two tabs. Each takes up
   * what the other saved. Otherwise Jupyter asks the student which tab's work to throw away.
   */
  function keepTabsInStep({ serviceManager, shell }) {
    const tabs = new BroadcastChannel(`saved in ${new URL("..", location.href)}`);
    const savedElsewhere = new Set();
    async function catchUp() {
      const { context, content } = shell.currentWidget ?? {};
      if (document.hidden || !context?.isReady || context.model.dirty) return;
      if (!savedElsewhere.delete(context.path)) return;
      const place = content.activeCellIndex;
      await context.revert();
      content.activeCellIndex = place;
      content.scrollToItem?.(place, "center");
    }
    serviceManager.contents.fileChanged.connect((_, { type, newValue }) => {
      if (type === "save") tabs.postMessage(newValue.path);
    });
    tabs.addEventListener("message", ({ data }) => {
      savedElsewhere.add(data);
      catchUp();
    });
    document.addEventListener("visibilitychange", catchUp);
  }

  /** A check explains itself in sentences, which Jupyter would break in mid-word. */
  function wrapAtWords() {
    const rule = "body .jp-OutputArea-output pre { word-break: normal; overflow-wrap: anywhere }";
    document.head.append(Object.assign(document.createElement("style"), { textContent: rule }));
  }

  (window._JUPYTERLAB ??= {})["ten-arms"] = {
    init(shared) {
      this.shared = shared;
    },
    async get() {
      await linkToChapters(this.shared);
      wrapAtWords();
      const plugin = { id: "ten-arms:tabs", autoStart: true, activate: keepTabsInStep };
      return () => ({ __esModule: true, default: [plugin] });
    },
  };
}
