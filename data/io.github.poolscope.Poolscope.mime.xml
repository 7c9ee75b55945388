<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-poolscope-problem+json">
    <comment>Poolscope problem</comment>
    <comment xml:lang="de">Poolscope-Problem</comment>
    <sub-class-of type="application/json"/>
    <icon name="io.github.poolscope.Poolscope"/>
    <glob pattern="*.pool.json"/>
    <magic priority="60">
      <match type="string" offset="0:64" value="&quot;poolscope-problem&quot;"/>
    </magic>
  </mime-type>
</mime-info>
