<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/poolscope/Poolscope">
    <file>style.css</file>
    <file alias="gtk/help-overlay.ui" preprocess="xml-stripblanks">help-overlay.ui</file>
    <file alias="icons/scalable/apps/io.github.poolscope.Poolscope.svg">io.github.poolscope.Poolscope.svg</file>
    <file preprocess="xml-stripblanks">ps-window.ui</file>
    <file preprocess="xml-stripblanks">editor/ps-editor-section.ui</file>
    <file preprocess="xml-stripblanks">editor/ps-editor.ui</file>
    <file preprocess="xml-stripblanks">editor/ps-field-row.ui</file>
    <file preprocess="xml-stripblanks">editor/ps-pin-row.ui</file>
    <file preprocess="xml-stripblanks">files/ps-presets-popover.ui</file>
    <file preprocess="xml-stripblanks">layers/ps-layers-view.ui</file>
    <file preprocess="xml-stripblanks">summary/ps-diagnostics-bar.ui</file>
    <file preprocess="xml-stripblanks">summary/ps-figure.ui</file>
    <file preprocess="xml-stripblanks">summary/ps-stage-chooser.ui</file>
    <file preprocess="xml-stripblanks">summary/ps-status-bar.ui</file>
    <file preprocess="xml-stripblanks">summary/ps-summary.ui</file>
  </gresource>
</gresources>
