<?php

use Practice\Admin\Controls;
use Practice\Partial;

/** A form whose fields are collected first and rendered by `Show`, in the default layout. */
class CAdminForm extends CAdminTabControl
{
    use Partial;

    /** @var list<string> the rows of each tab */
    private array $rows = [];
    /** @var array{prolog: string, epilog: string, buttons: string} */
    private array $parts = ['prolog' => '', 'epilog' => '', 'buttons' => ''];
    private array $form = [];
    private mixed $buttons = false;
    private string $customLabel = '';

    public function Begin(array $arParams = []): void
    {
        $this->form = $arParams;
        ob_start();
    }

    public function BeginNextFormTab(): void
    {
        $this->rows[] = '';
    }

    public function SetShowSettings(mixed $v): void
    {
        $this->form['settings'] = $v;
    }

    public function AddSection(mixed $id, mixed $content): void
    {
        $this->appendHtml(Controls::renderRow($content));
    }

    public function AddViewField(mixed $id, mixed $content, mixed $html): void
    {
        $this->appendHtml(Controls::renderRow($content, (string) $html));
    }

    /** The value passed to this method and the next is already HTML-escaped. */
    public function AddEditField(
        string $id,
        mixed $content,
        mixed $required,
        mixed $params = [],
        mixed $value = false,
    ): void {
        $this->AddViewField($id, $content, Controls::renderInput('text', $id, htmlspecialcharsback($value)));
    }

    public function AddTextField(string $id, mixed $label, mixed $value): void
    {
        $this->AddViewField($id, $label, Controls::renderTextarea($id, htmlspecialcharsback($value)));
    }

    public function AddDropDownField(
        string $id,
        mixed $content,
        mixed $required,
        array $list,
        mixed $value = false,
    ): void {
        $this->AddViewField(
            $id,
            $content,
            Controls::renderSelect($id, $list, $value, implode(' ', func_get_args()[5] ?? [])),
        );
    }

    /** @param string|array{string, string} $value what is sent when ticked, and perhaps when not */
    public function AddCheckBoxField(string $id, mixed $content, mixed $required, mixed $value, mixed $checked): void
    {
        [$on, $off] = (array) $value + [1 => null];
        $uncheckedInput = $off === null ? '' : Controls::renderInput('hidden', $id, $off);
        $this->AddViewField(
            $id,
            $content,
            $uncheckedInput . Controls::renderInput('checkbox', $id, $on, $checked ? 'checked' : ''),
        );
    }

    public function BeginCustomField(mixed $id, mixed $content): void
    {
        $this->customLabel = (string) $content;
        ob_start();
    }

    public function GetCustomLabelHTML(): string
    {
        return $this->customLabel;
    }

    public function EndCustomField(mixed $id): void
    {
        $this->appendHtml(ob_get_clean());
    }

    public function BeginPrologContent(): void
    {
        ob_start();
    }

    public function EndPrologContent(): void
    {
        $this->parts['prolog'] .= ob_get_clean();
    }

    public function BeginEpilogContent(): void
    {
        ob_start();
    }

    public function EndEpilogContent(): void
    {
        $this->parts['epilog'] .= ob_get_clean();
    }

    public function Buttons(mixed $aParams = false, string $additional_html = ''): void
    {
        [$this->buttons, $this->parts['buttons']] = [$aParams, $additional_html];
    }

    public function Show(): void
    {
        $loose = ob_get_clean();
        $action = $this->form['FORM_ACTION'] ?? $GLOBALS['APPLICATION']->GetCurPage();
        echo $this->parts['prolog'], '<form method="POST" action="', htmlspecialcharsbx($action), '">';
        parent::Begin();
        foreach ($this->rows as $rows) {
            $this->BeginNextTab();
            echo $rows;
        }
        parent::Buttons($this->buttons);
        echo $this->parts['buttons'], $loose;
        $this->End();
        echo $this->parts['epilog'], '</form>';
    }

    private function appendHtml(string $html): void
    {
        $this->rows[] = array_pop($this->rows) . $html;
    }
}
