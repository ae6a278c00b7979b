<?xml version="1.0" encoding="UTF-8"?>
<!-- target/odradek-VERSION.tar.gz: runs wherever it is unpacked. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>distribution</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>bin/**</include>
        <include>config/**</include>
        <include>docs/**</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../zk-ensemble/conf</directory>
      <outputDirectory>config/zk-ensemble</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/libs</directory>
      <outputDirectory>libs</outputDirectory>
    </fileSet>
  </fileSets>
</assembly>
