<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/poolscope/Poolscope/views">
    <file>faster/ps-faster-row.ui</file>
    <file>faster/ps-faster-view.ui</file>
    <file>flow/ps-flow-view.ui</file>
    <file>inspector/ps-inspector.ui</file>
    <file>inspector/ps-stepper-panel.ui</file>
    <file>inspector/ps-tile-panel.ui</file>
    <file>inspector/ps-worklist-panel.ui</file>
    <file>layers/ps-layers-settings.ui</file>
    <file>layers/ps-layers-view.ui</file>
    <file>program/ps-listing-pane.ui</file>
    <file>program/ps-program-view.ui</file>
    <file>ps-compare-view.ui</file>
    <file>ps-cycles-view.ui</file>
    <file>ps-lowering-view.ui</file>
    <file>ps-tiles-view.ui</file>
    <file>search/ps-landscape-panel.ui</file>
    <file>search/ps-partition-panel.ui</file>
    <file>search/ps-search-page.ui</file>
    <file>search/ps-trials-panel.ui</file>
    <file>sweep/ps-sweep-axis-row.ui</file>
    <file>sweep/ps-sweep-view.ui</file>
    <file>verify/ps-data-bar.ui</file>
    <file>verify/ps-verify-view.ui</file>
  </gresource>
</gresources>
