<?php

namespace Bitrix\Iblock\Practice;

/** The fields of an iblock, a section or an element that hold a file. */
final class Pictures
{
    private const FIELDS = ['PICTURE' => true, 'PREVIEW_PICTURE' => true, 'DETAIL_PICTURE' => true];

    /** Saves each file in `$fields` and replaces it with its id. The previous file is deleted. */
    public static function savePictures(array $fields, array $old = []): array
    {
        foreach (array_filter(array_intersect_key($fields, self::FIELDS), 'is_array') as $name => $file) {
            $fields[$name] = \CFile::SaveFile(
                ['MODULE_ID' => 'iblock', 'old_file' => $old[$name] ?? 0] + $file,
                'iblock',
            );
        }
        return $fields;
    }

    public static function deletePictures(array $row): void
    {
        array_map(\CFile::Delete(...), array_filter(array_intersect_key($row, self::FIELDS)));
    }
}
