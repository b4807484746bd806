<?php

use Practice\Admin\Controls;
use Practice\Callbacks;
use Practice\Partial;

/** All tabs are rendered, in sequence. */
class CAdminTabControl
{
    use Partial;

    private const BUTTONS = ['btnSave' => 'save', 'btnApply' => 'apply'];

    /** @var int */
    public $tabIndex = 0;
    private bool $isInTab = false;

    /**
     * @param string $name
     * @param list<array{DIV: string, TAB: string, TITLE?: string}> $tabs
     */
    public function __construct(public $name, public $tabs)
    {
        $this->tabs = array_values((array) $tabs);
    }

    /** @return void */
    public function Begin()
    {
        Callbacks::fireEvent('main', 'OnAdminTabControlBegin', [&$this]);
        echo '<div class="adm-detail-tabs-block">', implode(' ', array_column($this->tabs, 'TAB')), '</div>';
    }

    /** @return void */
    public function BeginNextTab()
    {
        $this->EndTab();
        if ($tab = $this->tabs[$this->tabIndex] ?? null) {
            $this->tabIndex++;
            $this->isInTab = true;
            printf('<div id="%s"><h2>%s</h2><table>%s', $tab['DIV'] ?? '', $tab['TITLE'] ?? '', $tab['CONTENT'] ?? '');
        }
    }

    /** @return void */
    public function EndTab()
    {
        echo $this->isInTab ? '</table></div>' : '';
        $this->isInTab = false;
    }

    /** @return void without an array, the page draws its own buttons */
    public function Buttons(mixed $aParams = false)
    {
        while ($this->tabIndex < count($this->tabs)) {
            $this->BeginNextTab();
        }
        $this->EndTab();
        foreach (is_array($aParams) ? self::BUTTONS : [] as $setting => $name) {
            $label = GetMessage($name === 'save' ? 'MAIN_SAVE' : 'MAIN_APPLY');
            $attributes = empty($aParams['disabled']) ? '' : 'disabled';
            echo ($aParams[$setting] ?? true) === false
                ? ''
                : Controls::renderInput('submit', $name, $label, $attributes);
        }
    }

    /** @return void */
    public function End()
    {
        self::Buttons();
        echo Controls::renderInput('hidden', "{$this->name}_active_tab", $this->GetSelectedTab());
    }

    /** @return string */
    public function GetSelectedTab()
    {
        return $_REQUEST["{$this->name}_active_tab"] ?? $this->tabs[0]['DIV'] ?? '';
    }

    /** @return string */
    public function ActiveTabParam()
    {
        return "{$this->name}_active_tab=" . urlencode($this->GetSelectedTab());
    }
}
