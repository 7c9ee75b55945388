<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="poolscope">
  <schema id="io.github.poolscope.Poolscope" path="/io/github/poolscope/Poolscope/">
    <key name="window-width" type="i">
      <default>1280</default>
      <summary>Window width</summary>
    </key>
    <key name="window-height" type="i">
      <default>720</default>
      <summary>Window height</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="show-editor" type="b">
      <default>true</default>
      <summary>Whether the editor is shown</summary>
    </key>
    <key name="welcomed" type="b">
      <default>false</default>
      <summary>Whether the page that introduces the program has been shown</summary>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>Addresses of the files last opened or saved, newest first</summary>
    </key>
    <key name="lesson-progress" type="a{s(uus)}">
      <default>{}</default>
      <summary>Which tasks of the lessons were solved, and which were shown</summary>
    </key>
  </schema>
</schemalist>
