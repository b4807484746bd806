<form action="<?= $APPLICATION->GetCurPage() ?>" method="post">
    <?= bitrix_sessid_post() ?>
    <input type="hidden" name="id" value="bxshef.wizard">
    <input type="hidden" name="<?= isset($_REQUEST['uninstall']) ? 'uninstall' : 'install' ?>" value="Y">
    <input type="hidden" name="step" value="2">
    <select name="colour"><option>red</option><option selected>green</option></select>
    <input type="checkbox" name="savedata" value="Y" checked>
    <input type="submit" name="inst" value="Next">
</form>
