//! Mapping the file of marks, before `main` starts. Where there is none, as during the build, nothing is recorded.

use core::ffi::c_void;

const PATH: &str = concat!(env!("LOGICOV_MARKS"), "\0");
/// The word that says that code which the compiler may evaluate could not be recorded.
const IS_BLIND: usize = 0;

static mut START: *mut u32 = core::ptr::null_mut();
static mut WORDS: usize = 0;

/// The address of the word at `position`, if there is one.
pub const fn word(position: usize) -> Option<*mut u32> {
    // SAFETY: both are written once, before any other thread starts.
    unsafe { if position < WORDS { Some(START.add(position)) } else { None } }
}

#[used]
#[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
#[cfg_attr(windows, link_section = ".CRT$XCU")]
#[cfg_attr(not(any(target_vendor = "apple", windows)), link_section = ".init_array")]
static OPEN: extern "C" fn() = {
    extern "C" fn open() {
        // SAFETY: no other code of the program runs yet, and the mapping is never undone.
        unsafe {
            if let Some((start, bytes)) = map() {
                (START, WORDS) = (start.cast(), bytes / 4);
            }
            if let Some(flag) = word(IS_BLIND).filter(|_| !crate::is_running()) {
                *flag = 1;
            }
        }
    }
    open
};

#[cfg(unix)]
unsafe fn map() -> Option<(*mut c_void, usize)> {
    #[cfg(any(target_pointer_width = "64", not(target_env = "gnu")))]
    type Offset = i64;
    #[cfg(not(any(target_pointer_width = "64", not(target_env = "gnu"))))]
    type Offset = i32;
    extern "C" {
        fn open(path: *const u8, flags: i32, ...) -> i32;
        fn lseek(file: i32, offset: Offset, whence: i32) -> Offset;
        fn mmap(at: *mut c_void, bytes: usize, access: i32, flags: i32, file: i32, offset: Offset) -> *mut c_void;
        fn close(file: i32) -> i32;
    }
    let (to_read_and_write, from_the_end, readable_and_writable, shared) = (2, 2, 3, 1);
    let file = Some(open(PATH.as_ptr(), to_read_and_write)).filter(|file| *file >= 0)?;
    let bytes = lseek(file, 0, from_the_end) as usize;
    let start = mmap(core::ptr::null_mut(), bytes, readable_and_writable, shared, file, 0);
    close(file);
    (start as isize != -1).then_some((start, bytes))
}

#[cfg(windows)]
unsafe fn map() -> Option<(*mut c_void, usize)> {
    #[link(name = "kernel32")]
    extern "system" {
        fn CreateFileW(path: *const u16, access: u32, share: u32, _: usize, mode: u32, _: u32, _: usize) -> isize;
        fn GetFileSize(file: isize, _: usize) -> u32;
        fn CreateFileMappingW(file: isize, _: usize, access: u32, _: u32, _: u32, _: usize) -> isize;
        fn MapViewOfFile(mapping: isize, access: u32, _: u32, _: u32, _: usize) -> *mut c_void;
    }
    let mut path = [0; PATH.len()];
    path.iter_mut().zip(PATH.encode_utf16()).for_each(|(slot, unit)| *slot = unit);
    let (to_read_and_write, with_all, if_it_exists, read_write_pages, writable) = (0xC000_0000, 7, 3, 4, 2);
    let file = Some(CreateFileW(path.as_ptr(), to_read_and_write, with_all, 0, if_it_exists, 0, 0)).filter(|own| *own != -1)?;
    let start = MapViewOfFile(CreateFileMappingW(file, 0, read_write_pages, 0, 0, 0), writable, 0, 0, 0);
    (!start.is_null()).then(|| (start, GetFileSize(file, 0) as usize))
}

#[cfg(not(any(unix, windows)))]
compile_error!("`cargo logicov measure` needs a target that can map a file; measure the tests on your host");
