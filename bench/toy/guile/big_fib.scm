;; big_fib.toy for Guile.
(define (fib n a b)
  (if (= n 0) a (fib (- n 1) b (+ a b))))

(do ((round 0 (+ round 1))
     (result 0 (fib 10000 0 1)))
    ((= round 1000)
     (display (modulo result 1000000007))
     (newline)))
