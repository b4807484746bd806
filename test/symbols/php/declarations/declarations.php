<?php

// Prints, as JSON, the classes that PHP's own tokenizer sees in each file named on stdin.

$result = [];
while (($file = fgets(STDIN)) !== false) {
    $file = rtrim($file, "\n");
    $tokens = array_values(array_filter(
        PhpToken::tokenize(file_get_contents($file)),
        fn (PhpToken $token): bool => !$token->isIgnorable(),
    ));
    $namespace = '';
    $result[$file] = [];
    foreach ($tokens as $index => $token) {
        $next = $tokens[$index + 1] ?? null;
        if ($next === null || ($index > 0 && $tokens[$index - 1]->is([T_DOUBLE_COLON, T_FUNCTION, T_CONST]))) {
            continue;
        }
        if ($token->is(T_NAMESPACE) && $next->is([T_STRING, T_NAME_QUALIFIED, '{'])) {
            $namespace = $next->is('{') ? '' : $next->text . '\\';
        } elseif ($token->is([T_CLASS, T_INTERFACE, T_TRAIT, T_ENUM]) && $next->is(T_STRING)) {
            $result[$file][] = $namespace . $next->text;
        }
    }
}
echo json_encode($result, JSON_INVALID_UTF8_SUBSTITUTE);
