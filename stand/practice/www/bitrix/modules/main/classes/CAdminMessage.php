<?php

use Practice\Partial;

class CAdminMessage
{
    use Partial;

    private readonly array $parts;

    /** @param string|array{MESSAGE?: string, DETAILS?: string, TYPE?: string, HTML?: bool} $message */
    public function __construct(mixed $message = '', mixed $exception = false)
    {
        $details = $exception ? ['DETAILS' => $exception->GetString()] : [];
        $this->parts = (is_array($message) ? $message : ['MESSAGE' => $message]) + $details;
    }

    public static function ShowMessage(mixed $message): void
    {
        echo $message ? (new self($message))->Show() : '';
    }

    public static function ShowOldStyleError(mixed $message): void
    {
        self::ShowMessage($message);
    }

    public static function ShowNote(mixed $message): void
    {
        self::ShowMessage($message ? ['MESSAGE' => $message, 'TYPE' => 'OK'] : '');
    }

    public function Show(): string
    {
        $text = implode(' ', array_filter([$this->parts['MESSAGE'] ?? '', $this->parts['DETAILS'] ?? ''], 'is_scalar'));
        $html = empty($this->parts['HTML']) ? str_ireplace('&lt;br&gt;', '<br>', htmlspecialcharsbx($text)) : $text;
        $colour = ($this->parts['TYPE'] ?? '') === 'OK' ? 'green' : 'red';
        return "<div class=\"adm-info-message adm-info-message-$colour\">" . trim($html) . '</div>';
    }
}
