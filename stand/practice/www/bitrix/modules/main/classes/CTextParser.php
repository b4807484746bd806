<?php

use Practice\Gaps;
use Practice\Partial;

/** BB codes for style and links. Any other known code is a gap. */
class CTextParser
{
    use Partial;

    private const CODES = [
        '~\[(/?[bius]|br)\]~i' => '<$1>',
        '~\[url=((?:https?:)?/[^\]"]*)\](.*?)\[/url\]~is' => '<a href="$1">$2</a>',
        '~\[url\](https?:[^["]*)\[/url\]~i' => '<a href="$1">$1</a>',
    ];

    /** @var array<string, string> only HTML is read */
    public $allow = ['HTML' => 'N'];

    public function convertText(mixed $text): string
    {
        preg_match('/\[(code|quote|img|video|list|table|font|color|size|user|left|right|center)\b/i', "$text", $code)
            && Gaps::stop('the BB code [{name}] of CTextParser', name: $code[1]);
        $html = ($this->allow['HTML'] ?? 'N') === 'Y' ? "$text" : nl2br(htmlspecialcharsbx($text));
        return preg_replace(array_keys(self::CODES), self::CODES, $html);
    }
}
