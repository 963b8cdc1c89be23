;;; drive_emacs.el --- Takes a completion and a rename in real Emacs  -*- lexical-binding: t -*-

;; Run it with `reactor' on the PATH:
;;
;;     emacs -Q --batch -l tests/editors/drive_emacs.el

(require 'cl-lib)

(defconst drive-root (expand-file-name "../.." (file-name-directory load-file-name)))

(load (expand-file-name "examples/editors/emacs/reactor.el" drive-root))
(require 'eglot)

(defun drive-until (what holds)
  (let ((deadline (+ (float-time) 30)))
    (while (not (funcall holds))
      (when (> (float-time) deadline)
        (error "Gave up waiting for %s in\n%s" what (buffer-string)))
      ;; Idle timers do not run in batch mode, and Eglot sends changes from one.
      (eglot--signal-textDocument/didChange)
      (accept-process-output nil 0.05))))

(defun drive-take (title)
  "Waits for reactor's hint, opens the code actions, and takes the default, which has TITLE."
  (drive-until "a hint"
               (lambda ()
                 (cl-some (lambda (it) (string-search "to subtotal" (flymake-diagnostic-text it)))
                          (flymake-diagnostics))))
  (cl-letf (((symbol-function 'completing-read)
             (lambda (_prompt _choices _predicate _match _initial _history default)
               (cl-assert (string-prefix-p title default) t)
               default))
            (last-nonmenu-event ?n))
    (call-interactively (key-binding (kbd "C-c n")))))

(defun drive-has (text &optional times)
  (>= (how-many (regexp-quote text) (point-min) (point-max)) (or times 1)))

(let ((project (make-temp-file "reactor-emacs-" t)))
  (unwind-protect
      (let ((default-directory (file-name-as-directory project))
            (eglot-sync-connect 30))
        (copy-directory (expand-file-name "examples/rename/before" drive-root) project nil t t)
        (call-process "git" nil nil nil "init" "-q")
        (find-file "shop/pricing.py")
        (call-interactively #'eglot)
        (flymake-start)

        (goto-char (point-max))
        (insert "\n\ndef weight(items):\n    return sum(item.cents * item.qua")
        (drive-until "a completion"
                     (lambda () (completion-at-point) (drive-has "for item in items" 2)))
        (message "ok: completion-at-point took a completion")

        (goto-char (point-min))
        (search-forward "calc_total")
        (replace-match "subtotal")
        (drive-take "Apply on line 9")
        (cl-assert (drive-has "if subtotal(items)"))
        (message "ok: C-c n took a rename")
        (eglot-shutdown (eglot-current-server)))
    (delete-directory project t)))
