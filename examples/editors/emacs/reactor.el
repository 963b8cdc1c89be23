;;; reactor.el --- Reactor's suggestions through Eglot  -*- lexical-binding: t -*-

;; Copy these lines into your init file, and run M-x eglot in a project's file.
;; Eglot runs one server in a buffer, so list only the modes that need no other.
;; C-M-i completes the line. Flymake marks the next edit, and C-c n offers it.

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((python-mode python-ts-mode js-mode js-ts-mode go-ts-mode)
                 "reactor" "lsp"))
  (define-key eglot-mode-map (kbd "C-c n") #'eglot-code-actions))
