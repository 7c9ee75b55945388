<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/poolscope/Poolscope/lessons">
    <file>1-windows.lesson</file>
    <file>2-halos.lesson</file>
    <file>3-groups.lesson</file>
    <file>4-gather.lesson</file>
    <file>5-search.lesson</file>
    <file>6-worklists.lesson</file>
    <file>7-gradients.lesson</file>
    <file>8-routes.lesson</file>
  </gresource>
</gresources>
