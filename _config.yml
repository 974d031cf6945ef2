title: Unrolled
author: the authors of Unrolled
copyright: "2026"
exclude_patterns: [_build, ".*", src, tests, benchmarks, docs, slides, my_course, my_answers, "**.ipynb_checkpoints"]

# The course's GitHub address, such as https://github.com/OWNER/NAME, which the Colab
# buttons open. `unrolled build --repo-url` overrides it. See docs/publishing.md.
repository:
  url: ""

execute:
  execute_notebooks: "off"  # pages show the stored outputs

parse:
  myst_enable_extensions: [colon_fence, dollarmath, html_admonition, html_image]

html:
  baseurl: ""  # the site's address, if it is not on that repository's GitHub Pages
  favicon: book/static/logo.svg
  use_multitoc_numbering: false

sphinx:
  extra_extensions: [sphinx-mathjax-offline]
  local_extensions:
    unrolled_contents: book/extensions
    unrolled_pages: book/extensions
    unrolled_launch: book/extensions
    unrolled_runtime: book/extensions
    unrolled_lite: book/extensions
    unrolled_slides: book/extensions
    unrolled_glossary: book/extensions
    unrolled_frames: book/extensions
    unrolled_weight: book/extensions
    unrolled_sheets: book/extensions
    unrolled_front: book/extensions
    unrolled_descriptions: book/extensions
    unrolled_not_found: book/extensions
    unrolled_bibliography: book/extensions
    unrolled_map: book/extensions
    unrolled_reference: book/extensions
    unrolled_links: book/extensions
    unrolled_search: book/extensions
    unrolled_cards: book/extensions
    unrolled_demos: book/extensions
    unrolled_chinese: book/extensions
  recursive_update: true
  config:
    language: en
    html_static_path: [book/static]
    html_css_files: [unrolled.css, appendices.css, phones.css]
    html_js_files: [[phones.js, {defer: defer}]]
    templates_path: [book/templates]
    html_copy_source: false
    html_context:
      default_mode: auto
    html_theme_options:
      use_download_button: false  # each notebook has its own, under the title
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: "Show the code"
    nb_code_prompt_hide: "Hide the code"
    # The package's reference
    add_module_names: false
    autodoc_inherit_docstrings: false
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    default_role: literal
    html_domain_indices: false
    html_use_index: false
    html_sidebars:  # drawing the menu would be most of the time that a source page takes
      _modules/**: [navbar-logo.html, search-button-field.html]
    toc_object_entries: false
    viewcode_follow_imported_members: false  # publish only the modules that it documents
