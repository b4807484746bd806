<?php

namespace Bitrix\Main\DB;

use Bitrix\Main\Application;
use Practice\Gaps;
use Practice\Partial;

/** SQL with placeholders: `?` and `?s` for text, `?i`, `?f`, `?#` for a name and `?@` for a list. */
class SqlExpression
{
    use Partial;

    private readonly array $arguments;

    public function __construct(private readonly string $expression, mixed ...$arguments)
    {
        $this->arguments = $arguments;
    }

    public function compile(): string
    {
        $helper = Application::getConnection()->getSqlHelper();
        $arguments = $this->arguments;
        $fill = static function (array $match) use ($helper, &$arguments): string {
            if ($arguments === [] || $match[0] === '\?') {
                return ltrim($match[0], '\\');
            }
            $value = array_shift($arguments);
            return match ($value === null && $match[0] !== '?#' ? '?' : $match[0]) {
                '?', '?s' => $helper->convertToDb($value),
                '?i' => (string) (int) $value,
                '?f' => (string) (float) $value,
                '?#' => $helper->quote((string) $value),
                '?@' => implode(', ', array_map($helper->convertToDb(...), $value)),
                default => Gaps::stop('the placeholder {name} of SqlExpression', name: $match[0]),
            };
        };
        return preg_replace_callback('/\\\\\?|\?[#sifv@]?/', $fill, $this->expression);
    }

    public function __toString(): string
    {
        return $this->compile();
    }
}
