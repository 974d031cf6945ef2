"""Several states of one thing, such as a figure's frames, shown in turn in one place."""


def layers_html(layers: list[str], kind: str, printed: int = 0) -> str:
    """Each layer covers those before it. A PDF shows only number ``printed``."""
    html = ""
    for index, layer in enumerate(layers):
        classes = ["layer"]
        if index > 0:
            classes.append("fragment")
        if index == printed:
            classes.append("printed")
        html += f'<div class="{" ".join(classes)}">{layer}</div>'
    return f'<div class="layers {kind}">{html}</div>\n'
