<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/poolscope/Poolscope">
    <file>style.css</file>
    <file alias="gtk/help-overlay.ui" preprocess="xml-stripblanks">window/help-overlay.ui</file>
    <file alias="icons/scalable/apps/io.github.poolscope.Poolscope.svg">io.github.poolscope.Poolscope.svg</file>
    <file>editor/ps-editor-section.ui</file>
    <file>editor/ps-editor.ui</file>
    <file>editor/ps-field-row.ui</file>
    <file>editor/ps-pin-row.ui</file>
    <file>lessons/ps-glossary-dialog.ui</file>
    <file>lessons/ps-lesson-page.ui</file>
    <file>lessons/ps-lesson-panel.ui</file>
    <file>summary/ps-diagnostics-bar.ui</file>
    <file>summary/ps-offer.ui</file>
    <file>summary/ps-status-bar.ui</file>
    <file>summary/ps-summary.ui</file>
    <file>widgets/ps-chart-menu.ui</file>
    <file>widgets/ps-chart-view.ui</file>
    <file>widgets/ps-document-window.ui</file>
    <file>widgets/ps-job-bar.ui</file>
    <file>widgets/ps-recipe-editor.ui</file>
    <file>widgets/views.css</file>
    <file>window/ps-navigator.ui</file>
    <file>window/ps-presets-popover.ui</file>
    <file>window/ps-welcome.ui</file>
    <file>window/ps-window.ui</file>
  </gresource>
</gresources>
