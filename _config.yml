title: Ten Arms
author: The Ten Arms authors
copyright: ""
exclude_patterns: [".*", node_modules]

execute:
  execute_notebooks: cache
  timeout: 600
  stderr_output: remove-warn

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  favicon: web/static/favicon.svg

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  local_extensions:
    web: .
  config:
    # Jupyter Book's own list, less Thebe (its stub throws on every page) and the toggle button.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_proof
      - sphinxcontrib.bibtex
      - sphinxcontrib.katex
      - web
      - web.lite

    # A list of what goes in, so that solutions and students' data never can.
    include_patterns: [index.md, chapters/*.md]
    html_copy_source: false

    project: Ten Arms
    language: en
    myst_heading_anchors: 3
    highlight_language: python
    autodoc_member_order: bysource
    autodoc_typehints: none

    bibtex_bibfiles:
      - references/textbooks.bib
      - references/estimation.bib
      - references/exploration.bib
      - references/theory.bib
    bibtex_default_style: plain
    bibtex_reference_style: author_year

    numfig_format:
      figure: Figure %s
      exercise: Problem %s
    math_numfig: true
    exercise_style: solution_follow_exercise

    katex_prerender: true
    katex_css_path: katex/katex.min.css

    nb_merge_streams: true
    nb_code_prompt_show: Show the code

    templates_path: [web/templates]
    html_static_path: [web/static]
    html_css_files: [css/tokens.css, css/frame.css, css/article.css, css/live.css]
    html_js_files:
      - [js/address.mjs, {type: module}]
      - [js/print.mjs, {type: module}]
      - [js/scrollers.mjs, {type: module}]
      - [js/search.mjs, {type: module}]
    html_use_index: false
    html_domain_indices: false
    html_context:
      default_mode: auto
    html_theme_options:
      search_bar_text: Search the course
      toc_title: On this page
      home_page_in_toc: false
      navigation_with_keys: false
      back_to_top_button: false
      use_download_button: false
      use_fullscreen_button: false
      # Anything else here stops the phone menu from opening.
      navbar_persistent: []
      footer_content_items: [colophon.html]
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
