(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
[(simple_expansion) (expansion) (command_substitution) (arithmetic_expansion)] @interpolation
[(program) (compound_statement) (do_group)] @block
(function_definition) @block_scope @function

((function_definition name: (_) @definition) (#set! scope file) (#set! space function))
((command_name (word) @reference) (#set! space function))
((command name: (_) @_it argument: (word) @reference) (#any-of? @_it "trap" "time") (#set! space function))

(command (variable_assignment name: (_) @ignore))  ; It sets a variable for that one command.
(declaration_command ["local" "declare" "typeset"] [(variable_name) @definition (variable_assignment name: (_) @definition)])
(subscript name: (_) @nested)
; An assignment goes to a local of that name if there is one, and otherwise declares a global.
([(variable_assignment name: (_) @definition @reference) (for_statement variable: (_) @definition @reference)
  (command name: (_) @_it argument: (word) @definition @reference)]
 (#eq? @_it "read") (#set! scope file))
[(variable_name) @reference (subscript index: (word) @reference)]
