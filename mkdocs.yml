# ./dev docs copies the manual to build/manual, and builds the site from there.
site_name: Heliostat
docs_dir: build/manual
site_dir: build/site

theme:
  name: material
  font: false  # The site then loads nothing from other hosts.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

# Each of these warnings fails the build.
strict: true
validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

nav:
  - Overview: README.md
  - Lessons:
      - docs/lessons/first-job.md
      - docs/lessons/kubernetes.md
      - docs/lessons/serve-a-model.md
  - Guides:
      - docs/guides/install.md
      - docs/guides/debug-a-stuck-job.md
      - docs/guides/look-inside-a-job.md
      - docs/guides/keep-outputs.md
      - docs/guides/compare-runs.md
      - docs/guides/run-a-sweep.md
      - docs/guides/run-nightly.md
      - docs/guides/share-a-cluster.md
      - docs/guides/start-jobs-sooner.md
      - docs/guides/get-notified.md
      - docs/guides/use-python.md
      - docs/guides/use-flyte.md
      - docs/guides/use-tpus.md
      - docs/guides/run-for-a-team.md
      - docs/guides/move-from-kuberay.md
      - docs/guides/secure-a-cluster.md
      - docs/guides/use-gang-scheduling.md
  - Concepts:
      - docs/concepts/how-it-works.md
      - docs/concepts/promises.md
      - docs/concepts/security.md
      - docs/concepts/glossary.md
  - Reference:
      - docs/reference/commands.md
      - docs/reference/flags.md
      - docs/reference/configuration.md
      - docs/reference/annotations.md
      - docs/reference/lint-rules.md
      - docs/reference/diagnoses.md
      - docs/reference/doctor.md
      - docs/reference/local-mode.md
      - docs/reference/shipping-code.md
      - docs/reference/history.md
      - docs/reference/services.md
      - docs/reference/web-page.md
      - docs/reference/limits.md
      - docs/reference/operator.md
      - docs/reference/submitter.md
      - docs/reference/api-server.md
      - docs/reference/platforms.md
      - docs/reference/kuberay-differences.md
      - docs/reference/performance.md
      - CHANGELOG.md
  - Internals:
      - docs/internals/architecture.md
      - docs/internals/tour.md
      - docs/internals/formats.md
      - docs/internals/simulator.md
      - docs/internals/compatibility.md
      - CONTRIBUTING.md
