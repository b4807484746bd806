<?php

namespace Bitrix\Main;

use Practice\Gaps;
use Practice\Partial;

/** The rules in urlrewrite.php. They are stored but not applied here: the stand requests files. */
class UrlRewriter
{
    use Partial;

    private const FIELDS = ['CONDITION' => '', 'RULE' => '', 'ID' => '', 'PATH' => '', 'SORT' => 100];

    public static function getList(mixed $siteId, array $arFilter = [], array $arOrder = []): array
    {
        $arOrder === [] || Gaps::stop('the order of UrlRewriter::getList');
        return array_values(self::filterRules(self::readRules($siteId), $arFilter));
    }

    /** A condition is unique on its site. */
    public static function add(mixed $siteId, array $arFields): void
    {
        $rules = self::readRules($siteId);
        $rule = array_replace(self::FIELDS, array_intersect_key($arFields, self::FIELDS));
        self::filterRules($rules, ['CONDITION' => $rule['CONDITION']]) || self::writeRules([...$rules, $rule]);
    }

    public static function update(mixed $siteId, array $arFilter, array $arFields): void
    {
        $rules = self::readRules($siteId);
        $change = static fn (array $rule): array => array_replace($rule, array_intersect_key($arFields, self::FIELDS));
        self::writeRules(array_replace($rules, array_map($change, self::filterRules($rules, $arFilter))));
    }

    public static function delete(mixed $siteId, array $arFilter): void
    {
        $rules = self::readRules($siteId);
        self::writeRules(array_diff_key($rules, self::filterRules($rules, $arFilter)));
    }

    private static function filterRules(array $rules, array $filter): array
    {
        foreach ($filter as $key => $value) {
            in_array($key, ['CONDITION', 'ID', 'PATH'], true)
                || Gaps::stop('the filter {key} of UrlRewriter', key: $key);
            $rules = array_filter($rules, static fn (array $rule): bool => ($rule[$key] ?? '') === $value);
        }
        return $rules;
    }

    private static function readRules(mixed $siteId): array
    {
        $siteId || throw new ArgumentNullException('siteId');
        $arUrlRewrite = [];
        include Loader::getDocumentRoot() . '/urlrewrite.php';
        return array_values($arUrlRewrite);
    }

    /** Once all rules are removed, the file is identical to the stock one. */
    private static function writeRules(array $rules): void
    {
        usort($rules, static fn (array $a, array $b): int => ($a['SORT'] ?? 100) <=> ($b['SORT'] ?? 100));
        $list = implode('', array_map(static fn (array $rule): string => var_export($rule, true) . ",\n", $rules));
        file_put_contents(Loader::getDocumentRoot() . '/urlrewrite.php', "<?php\n\n\$arUrlRewrite = [$list];\n");
    }
}
