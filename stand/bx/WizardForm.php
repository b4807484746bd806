<?php

declare(strict_types=1);

namespace Bxshef;

/** A step of an installer's wizard, filled with its defaults, except that an uninstall opts to delete all data. */
final class WizardForm
{
    private const SUBMITTED_FIELDS = '(.//input|.//select|.//textarea|.//button)[@name!=""][not(@disabled)]';
    private const TEXT_INPUT_TYPES = ['text', 'password', 'email', 'url', 'tel', 'number'];
    private const KEEPS_DATA = '/save|keep|preserve|leave|(not|n.t) (remove|delete)|сохран|остав|не удал/iu';
    private const REMOVES_DATA = '/remove|delete|drop|clear|purge|wipe|(?<![a-z])del(?![a-z])|удал|очист/iu';
    private const BACK_BUTTON = '/back|cancel|prev|назад|отмен|вернуться/iu';

    /**
     * @param array<string, mixed> $fields
     * @param array<string, mixed> $query the query parameters of the form's action URL
     * @param list<string> $emptyFields the names of the text fields that have no default
     */
    private function __construct(
        public readonly array $fields,
        private readonly array $query,
        private readonly bool $isPost,
        public readonly array $emptyFields = [],
    ) {
    }

    /** A step that an installer reaches by a redirect to the admin page. */
    public static function fromRedirect(?string $url, bool $isUninstall): ?self
    {
        parse_str((string) parse_url((string) $url, PHP_URL_QUERY), $fields);
        unset($fields['sessid']);
        return isset($fields[$isUninstall ? 'uninstall' : 'install']) ? new self($fields, [], false) : null;
    }

    /** @param bool $isComplete the module is in the target state, so only a form with a step parameter continues */
    public static function findNextStep(string $html, bool $isUninstall, bool $isComplete): ?self
    {
        if (stripos($html, '<form') === false) {
            return null;
        }
        $document = new \DOMDocument();
        $html = Encoding::toUtf8($html);
        $document->loadHTML("<?xml encoding=\"utf-8\">$html", LIBXML_NOERROR | LIBXML_NOWARNING | LIBXML_NONET);
        foreach ($document->getElementsByTagName('form') as $element) {
            $form = self::fillForm($element, $isUninstall);
            $parameters = $form->fields + $form->query;
            $hasStepParameter = preg_grep('/step/i', array_keys($parameters)) !== [];
            // A final "Back" form, like the admin page's own forms, does not request the action again.
            $repeatsAction = isset($parameters[$isUninstall ? 'uninstall' : 'install'])
                || ($element->getAttribute('action') === '' && $form->isPost);
            if ($isComplete ? $hasStepParameter && $repeatsAction : $hasStepParameter || $repeatsAction) {
                return $form;
            }
        }
        return null;
    }

    /**
     * @param array<string, string> $query the first request's query parameters
     * @return array{get: array<string, mixed>, post?: array<string, mixed>}
     */
    public function buildRequest(array $query): array
    {
        return $this->isPost
            ? ['get' => $this->query + $query, 'post' => $this->fields + ['sessid' => '']]
            : ['get' => $this->fields + $this->query + $query];
    }

    private static function fillForm(\DOMElement $form, bool $isUninstall): self
    {
        $pairs = $emptyFields = [];
        $hasSubmitButton = false;
        foreach ((new \DOMXPath($form->ownerDocument))->query(self::SUBMITTED_FIELDS, $form) as $field) {
            $name = $field->getAttribute('name');
            $type = strtolower($field->getAttribute('type') ?: ($field->tagName === 'button' ? 'submit' : 'text'));
            $removalChoice = $isUninstall
                ? self::inferRemovalChoice($name) ?? self::inferRemovalChoice(self::findLabel($field))
                : null;
            $value = $field->getAttribute('value');
            if ($type === 'submit') {
                $value = $hasSubmitButton || preg_match(self::BACK_BUTTON, "$name $value $field->textContent")
                    ? null
                    : $value;
                $hasSubmitButton = $hasSubmitButton || $value !== null;
            } elseif ($field->tagName === 'select') {
                $options = iterator_to_array($field->getElementsByTagName('option'));
                $value = self::selectOption($options, 'selected', $removalChoice);
            } elseif ($type === 'radio') {
                $group = array_filter(
                    iterator_to_array($form->getElementsByTagName('input')),
                    static fn (\DOMElement $input): bool => $input->getAttribute('name') === $name,
                );
                $value = self::selectOption($group, 'checked', $removalChoice);
            } elseif ($type === 'checkbox') {
                $isChecked = $removalChoice ?? ($field->hasAttribute('checked') || $field->hasAttribute('required'));
                $value = $isChecked ? ($field->hasAttribute('value') ? $value : 'on') : null;
            } elseif ($field->tagName === 'textarea') {
                $value = $field->textContent;
            }
            if ($value === '' && in_array($type, self::TEXT_INPUT_TYPES, true)) {
                $emptyFields[] = $name;
            }
            if ($value !== null && !in_array($type, ['button', 'reset', 'file', 'image'], true)) {
                $pairs[] = rawurlencode($name) . '=' . rawurlencode($value);
            }
        }
        parse_str(implode('&', $pairs), $fields);
        parse_str((string) parse_url($form->getAttribute('action'), PHP_URL_QUERY), $query);
        // Each request has a session id of its own.
        unset($fields['sessid'], $query['sessid']);
        return new self($fields, $query, strtolower($form->getAttribute('method')) === 'post', $emptyFields);
    }

    /** Returns a checkbox's visible text: its label, or else the innermost element that contains no other input. */
    private static function findLabel(\DOMElement $field): string
    {
        if (strtolower($field->getAttribute('type')) !== 'checkbox') {
            return '';
        }
        $xpath = new \DOMXPath($field->ownerDocument);
        foreach ($xpath->query('//label[@for!=""]') as $label) {
            if ($label->getAttribute('for') === $field->getAttribute('id')) {
                return $label->textContent;
            }
        }
        $containerQuery = 'ancestor::*[normalize-space()][1][not(self::form)][count(.//input[@type!="hidden"]) = 1]';
        return $xpath->evaluate("string($containerQuery)", $field)
            ?: $xpath->evaluate('string(following-sibling::node()[normalize-space()][1])', $field);
    }

    /** Returns the boolean value that deletes the module's data, or null if `$text` is not about that data. */
    private static function inferRemovalChoice(string $text): ?bool
    {
        return preg_match(self::KEEPS_DATA, $text) ? false : (preg_match(self::REMOVES_DATA, $text) ? true : null);
    }

    /** @param array<\DOMElement> $options */
    private static function selectOption(array $options, string $defaultAttribute, ?bool $removalChoice): ?string
    {
        $valuePattern = $removalChoice === null
            ? null
            : ($removalChoice ? '/^(y|yes|1|true|on)$/i' : '/^(n|no|0|false|off)$/i');
        $default = null;
        foreach ($options as $option) {
            $value = $option->hasAttribute('value') ? $option->getAttribute('value') : trim($option->textContent);
            if ($valuePattern !== null && preg_match($valuePattern, $value)) {
                return $value;
            }
            $default = $default === null || $option->hasAttribute($defaultAttribute) ? $value : $default;
        }
        return $default;
    }
}
