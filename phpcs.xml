<?xml version="1.0"?>
<ruleset name="bxshef">
  <file>stand</file>
  <arg name="extensions" value="php"/>
  <rule ref="PSR12"/>
  <!-- Bitrix dictates the names of its classes and methods, and that installers have no namespace. -->
  <rule ref="PSR1.Methods.CamelCapsMethodName">
    <exclude-pattern>stand/(practice|probes)/*</exclude-pattern>
  </rule>
  <rule ref="PSR1.Classes.ClassDeclaration.MissingNamespace">
    <exclude-pattern>stand/(practice|probes)/*</exclude-pattern>
  </rule>
  <rule ref="Squiz.Classes.ValidClassName">
    <exclude-pattern>stand/probes/*</exclude-pattern>
  </rule>
  <rule ref="PSR1.Files.SideEffects">
    <exclude-pattern>*/include/prolog_*</exclude-pattern>
    <exclude-pattern>*/include/constants.php</exclude-pattern>
  </rule>
</ruleset>
