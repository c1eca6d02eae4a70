import re


def test_the_readmes_program_is_the_example_that_the_tests_run(request):
    root = request.config.rootpath
    assert (root / "examples/blink.py").read_text() in (root / "README.md").read_text(encoding="utf-8")


def test_ci_runs_the_readmes_test_command(request):
    root = request.config.rootpath
    (command,) = re.findall(r"^.*bin/pytest$", (root / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert command in (root / ".ci/run").read_text()


def test_links_between_the_docs_lead_somewhere(request):
    root = request.config.rootpath
    for page in [*root.glob("*.md"), *root.glob("docs/*.md"), *root.glob("models/*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
