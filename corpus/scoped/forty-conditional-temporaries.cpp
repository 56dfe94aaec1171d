// source: none
// basis: firm
// rule: temporary: [class.temporary] the temporaries that were constructed, and only those, die at the end of the full-expression.
// trace: wide [pick#1=1,use#1=1,pick#2=0,pick#3=1,use#2=throw] pick(0)=true A@1(0) use(@1)=true pick(1)=false pick(2)=true A@2(2) use(@2) throw ~A@2() ~A@1() escapes
// shows-on: none

// More than 2^40 paths in one full-expression: a proof cannot list them.
struct A { A(int); ~A(); };
bool pick(int) noexcept;
bool use(const A&);

void wide() {
  (void)(pick(0) && use(A(0))),
  (void)(pick(1) && use(A(1))),
  (void)(pick(2) && use(A(2))),
  (void)(pick(3) && use(A(3))),
  (void)(pick(4) && use(A(4))),
  (void)(pick(5) && use(A(5))),
  (void)(pick(6) && use(A(6))),
  (void)(pick(7) && use(A(7))),
  (void)(pick(8) && use(A(8))),
  (void)(pick(9) && use(A(9))),
  (void)(pick(10) && use(A(10))),
  (void)(pick(11) && use(A(11))),
  (void)(pick(12) && use(A(12))),
  (void)(pick(13) && use(A(13))),
  (void)(pick(14) && use(A(14))),
  (void)(pick(15) && use(A(15))),
  (void)(pick(16) && use(A(16))),
  (void)(pick(17) && use(A(17))),
  (void)(pick(18) && use(A(18))),
  (void)(pick(19) && use(A(19))),
  (void)(pick(20) && use(A(20))),
  (void)(pick(21) && use(A(21))),
  (void)(pick(22) && use(A(22))),
  (void)(pick(23) && use(A(23))),
  (void)(pick(24) && use(A(24))),
  (void)(pick(25) && use(A(25))),
  (void)(pick(26) && use(A(26))),
  (void)(pick(27) && use(A(27))),
  (void)(pick(28) && use(A(28))),
  (void)(pick(29) && use(A(29))),
  (void)(pick(30) && use(A(30))),
  (void)(pick(31) && use(A(31))),
  (void)(pick(32) && use(A(32))),
  (void)(pick(33) && use(A(33))),
  (void)(pick(34) && use(A(34))),
  (void)(pick(35) && use(A(35))),
  (void)(pick(36) && use(A(36))),
  (void)(pick(37) && use(A(37))),
  (void)(pick(38) && use(A(38))),
  (void)(pick(39) && use(A(39)));
}
