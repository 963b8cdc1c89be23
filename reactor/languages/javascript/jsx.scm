(jsx_text) @string
(jsx_attribute (property_identifier) @access)
([(jsx_opening_element name: (identifier) @ignore)
  (jsx_closing_element name: (identifier) @ignore)
  (jsx_self_closing_element name: (identifier) @ignore)]
 (#match? @ignore "^[a-z]"))
