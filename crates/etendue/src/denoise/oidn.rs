//! The part of Open Image Denoise's C API that is used, as `OpenImageDenoise/oidn.h` of version 2 declares it.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::{mem, ptr};

use libloading::Library;

use super::Error;

const DEVICE_TYPE_CPU: c_int = 1;
const FORMAT_FLOAT3: c_int = 3;
const ERROR_NONE: c_int = 0;

type Handle = *mut c_void;
type Name = *const c_char;

/// The library's functions.
#[derive(Clone, Debug)]
pub struct Api {
    new_device: unsafe extern "C" fn(c_int) -> Handle,
    set_device_bool: unsafe extern "C" fn(Handle, Name, bool),
    set_device_int: unsafe extern "C" fn(Handle, Name, c_int),
    commit_device: unsafe extern "C" fn(Handle),
    get_device_error: unsafe extern "C" fn(Handle, *mut Name) -> c_int,
    release_device: unsafe extern "C" fn(Handle),
    new_filter: unsafe extern "C" fn(Handle, Name) -> Handle,
    set_shared_filter_image: unsafe extern "C" fn(Handle, Name, *mut c_void, c_int, usize, usize, usize, usize, usize),
    set_filter_bool: unsafe extern "C" fn(Handle, Name, bool),
    commit_filter: unsafe extern "C" fn(Handle),
    execute_filter: unsafe extern "C" fn(Handle),
    release_filter: unsafe extern "C" fn(Handle),
}

impl Api {
    /// Loads the library for good, since its threads outlive its devices.
    pub fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: loading runs the initialisers of a library that the user has installed under this name.
        #[cfg(not(windows))]
        let library = unsafe { Library::new(path) }?;
        #[cfg(windows)]
        let library = {
            use libloading::os::windows::{self, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR};
            let beside_it_or_the_systems = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
            // SAFETY: as above.
            Library::from(unsafe { windows::Library::load_with_flags(path, beside_it_or_the_systems) }?)
        };
        // SAFETY: each field's type is the header's declaration, and the code stays loaded. Version 1 lacks the `Bool`s.
        let api = unsafe {
            Self {
                new_device: *library.get("oidnNewDevice")?,
                set_device_bool: *library.get("oidnSetDeviceBool")?,
                set_device_int: *library.get("oidnSetDeviceInt")?,
                commit_device: *library.get("oidnCommitDevice")?,
                get_device_error: *library.get("oidnGetDeviceError")?,
                release_device: *library.get("oidnReleaseDevice")?,
                new_filter: *library.get("oidnNewFilter")?,
                set_shared_filter_image: *library.get("oidnSetSharedFilterImage")?,
                set_filter_bool: *library.get("oidnSetFilterBool")?,
                commit_filter: *library.get("oidnCommitFilter")?,
                execute_filter: *library.get("oidnExecuteFilter")?,
                release_filter: *library.get("oidnReleaseFilter")?,
            }
        };
        mem::forget(library);
        Ok(api)
    }
}

/// The CPU, as the library's device.
pub struct Device<'a> {
    api: &'a Api,
    /// Null if it could not be made. The library takes that for an error of the calling thread, and does nothing.
    handle: Handle,
}

impl<'a> Device<'a> {
    pub fn new(api: &'a Api, threads: usize) -> Result<Self, Error> {
        // SAFETY: the handle comes from the library, and the names are C strings.
        let device = unsafe {
            let handle = (api.new_device)(DEVICE_TYPE_CPU);
            (api.set_device_int)(handle, c"numThreads".as_ptr(), threads.try_into().unwrap_or(0));
            // It would pin its threads to cores, which may be another job's.
            (api.set_device_bool)(handle, c"setAffinity".as_ptr(), false);
            (api.commit_device)(handle);
            Self { api, handle }
        };
        device.check().map(|()| device)
    }

    /// Runs the filter for ray-traced pictures on named `inputs`, each of three numbers a pixel.
    pub fn filter(
        &self,
        [width, height]: [usize; 2],
        inputs: &[(&CStr, &[f32])],
        switches: &[&CStr],
    ) -> Result<Vec<[f32; 3]>, Error> {
        let (api, mut output) = (self.api, vec![[0.0; 3]; width * height]);
        assert!(inputs.iter().all(|(_, numbers)| numbers.len() == 3 * output.len()), "an input has the wrong size");
        let inputs = inputs.iter().map(|&(name, numbers)| (name, numbers.as_ptr().cast_mut().cast()));
        let images = inputs.chain([(c"output", output.as_mut_ptr().cast())]);
        // SAFETY: every image has the size that is stated, and outlives the filter, which writes only to the output and
        // has finished when `execute_filter` returns. After an error the calls that follow only add to it.
        unsafe {
            let filter = (api.new_filter)(self.handle, c"RT".as_ptr());
            for (name, image) in images {
                (api.set_shared_filter_image)(filter, name.as_ptr(), image, FORMAT_FLOAT3, width, height, 0, 0, 0);
            }
            switches.iter().for_each(|name| (api.set_filter_bool)(filter, name.as_ptr(), true));
            (api.commit_filter)(filter);
            (api.execute_filter)(filter);
            (api.release_filter)(filter);
        }
        self.check().map(|()| output)
    }

    /// The first error since the last check.
    fn check(&self) -> Result<(), Error> {
        let mut message = ptr::null();
        // SAFETY: it writes one pointer: null, or a C string that lasts until this thread asks again.
        unsafe {
            match (self.api.get_device_error)(self.handle, &raw mut message) {
                ERROR_NONE => Ok(()),
                code if message.is_null() => Err(Error::Failed(format!("error {code}"))),
                _ => Err(Error::Failed(CStr::from_ptr(message).to_string_lossy().into_owned())),
            }
        }
    }
}

impl Drop for Device<'_> {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to the device.
        unsafe { (self.api.release_device)(self.handle) }
    }
}
