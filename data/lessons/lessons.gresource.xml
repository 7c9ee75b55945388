<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/poolscope/Poolscope/lessons">
    <file>1-ipu.lesson</file>
    <file>2-windows.lesson</file>
    <file>3-halos.lesson</file>
    <file>4-worklists.lesson</file>
    <file>5-groups.lesson</file>
    <file>6-movement.lesson</file>
    <file>7-gather.lesson</file>
    <file>8-search.lesson</file>
    <file>9-gradients.lesson</file>
    <file>10-routes.lesson</file>
    <file>11-faster.lesson</file>
  </gresource>
</gresources>
