<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/poolscope/Poolscope">
    <file>ps-glossary-dialog.ui</file>
    <file>ps-lesson-page.ui</file>
    <file>ps-lesson-panel.ui</file>
  </gresource>
</gresources>
