<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-slopewise">
    <comment>Slopewise project</comment>
    <comment xml:lang="zh_CN">Slopewise 项目</comment>
    <comment xml:lang="zh_TW">Slopewise 專案</comment>
    <sub-class-of type="application/zip"/>
    <icon name="slopewise"/>
    <glob pattern="*.slopewise"/>
  </mime-type>
</mime-info>
