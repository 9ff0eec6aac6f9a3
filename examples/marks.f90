! SPDX-License-Identifier: MIT
! Count the events of a named region of a Fortran program. A name ends in a null.
program marks
  use iso_c_binding, only: c_char, c_null_char
  implicit none

  interface
    subroutine pfm_mark_begin(name) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
    subroutine pfm_mark_end(name) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
  end interface

  real :: x(1000)
  integer :: i

  do i = 1, 10
    call pfm_mark_begin("draw" // c_null_char)
    call random_number(x)
    call pfm_mark_end("draw" // c_null_char)
  end do
end program
