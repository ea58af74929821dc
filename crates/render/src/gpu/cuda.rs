//! NVIDIA cards, through a driver that is loaded when it is first needed.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use cudarc::driver::sys::{self, CUdevice_attribute as Attribute, CUdeviceptr};
use cudarc::driver::{CudaContext, CudaFunction, CudaStream, DriverError, result};
use cudarc::nvrtc::Ptx;
use etendue_cuda::MODULES;
use etendue_kernel::gpu::Launch;

use super::Cards;
use super::card::{Card, Stream};
use crate::Error;
use crate::memory::{Allocation, Transfer};

/// What etendue-cuda is compiled for.
const OLDEST_CARD: (i32, i32) = (7, 5);
/// CUDA 12.0, whose functions cudarc may call.
const OLDEST_DRIVER: i32 = 12_000;
const BLOCK: u32 = 128;

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        let cause = error.error_string().map_or("no description".into(), |text| text.to_string_lossy());
        Self::Gpu(format!("the NVIDIA driver reports: {cause} ({:?})", error.0))
    }
}

/// The machine's NVIDIA cards, or why there are none.
pub fn cards() -> Result<Cards, Error> {
    // SAFETY: loading the driver's library runs only its own initialisation. Every other call would panic without it.
    let has_driver = || unsafe { sys::is_culib_present() };
    if let Err(absence) = &MODULES {
        let reason = Error::Gpu(format!("this build has no GPU code: {}", absence.reason));
        // Installers hide a build's warnings, so whoever has a card and did not choose to do without it is told here.
        return if absence.was_wanted && has_driver() { Ok(vec![Err(reason)]) } else { Err(reason) };
    }
    if !has_driver() {
        return Err(Error::Gpu("no NVIDIA driver is installed".into()));
    }
    let mut version = 0;
    // SAFETY: it writes one integer.
    unsafe { sys::cuDriverGetVersion(&raw mut version) }.result()?;
    if version < OLDEST_DRIVER {
        return Err(Error::Gpu("the NVIDIA driver is too old; version 525 or later is needed".into()));
    }
    match CudaContext::device_count()? as usize {
        0 => Err(Error::Gpu("the NVIDIA driver finds no card".into())),
        count => Ok((0..count).map(|ordinal| Ok(Box::new(Cuda::new(ordinal)?) as _)).collect()),
    }
}

struct Cuda {
    context: Arc<CudaContext>,
    name: String,
    resident_threads: u32,
    functions: Functions,
}

/// The entry points that a card has loaded. Loading compiles the PTX, unless the driver has that in its cache, so each
/// waits until it is used.
#[derive(Clone, Default)]
struct Functions(Arc<Mutex<HashMap<&'static str, CudaFunction>>>);

impl Functions {
    fn get(&self, context: &Arc<CudaContext>, entry_point: &str) -> Result<sys::CUfunction, DriverError> {
        let mut modules = MODULES.iter().copied().flatten();
        let &(name, ptx) = modules.find(|module| module.0 == entry_point).expect("the kernel has that entry point");
        Ok(match self.0.lock().expect("no thread panicked").entry(name) {
            Entry::Occupied(function) => function.get().cu_function(),
            Entry::Vacant(place) => {
                place.insert(context.load_module(Ptx::from_src(ptx))?.load_function(name)?).cu_function()
            }
        })
    }
}

impl Cuda {
    fn new(ordinal: usize) -> Result<Self, Error> {
        let context =
            CudaContext::new(ordinal).map_err(|error| Error::Gpu(format!("GPU {ordinal}: {}", Error::from(error))))?;
        let (name, (major, minor)) = (context.name()?, context.compute_capability()?);
        if (major, minor) < OLDEST_CARD {
            return Err(Error::Gpu(format!("{name} has compute capability {major}.{minor}; 7.5 or later is needed")));
        }
        let processors = context.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        let threads = context.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
        Ok(Self { context, name, resident_threads: (processors * threads) as u32, functions: Functions::default() })
    }
}

impl Card for Cuda {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn resident_threads(&self) -> u32 {
        self.resident_threads
    }

    fn free_bytes(&self) -> Result<usize, Error> {
        Ok(self.context.mem_get_info()?.0)
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Allocation>, Error> {
        self.context.bind_to_thread()?;
        // SAFETY: the memory is zeroed before anything can read it.
        let buffer = CudaBuffer { address: unsafe { result::malloc_sync(bytes) }?, context: self.context.clone() };
        // SAFETY: the buffer has this many bytes.
        unsafe { result::memset_d8_sync(buffer.address, 0, bytes) }?;
        // The host does not wait for a memset, and our streams do not wait for the default one.
        self.context.synchronize()?;
        Ok(Box::new(buffer))
    }

    fn stream(&self) -> Result<Box<dyn Stream>, Error> {
        // The smallest shows whether the driver takes this PTX at all.
        self.functions.get(&self.context, "sum")?;
        Ok(Box::new(Queue { stream: self.context.new_stream()?, functions: self.functions.clone() }))
    }
}

struct CudaBuffer {
    address: CUdeviceptr,
    context: Arc<CudaContext>,
}

impl Allocation for CudaBuffer {
    fn address(&self) -> *mut u8 {
        std::ptr::without_provenance_mut(self.address as usize)
    }
}

impl Drop for CudaBuffer {
    fn drop(&mut self) {
        // SAFETY: the memory is this buffer's. A failure means that the context is lost, and its memory with it.
        let _ = self.context.bind_to_thread().and_then(|()| unsafe { result::free_sync(self.address) });
    }
}

struct Queue {
    stream: Arc<CudaStream>,
    functions: Functions,
}

impl Queue {
    /// The raw stream, with its context made this thread's.
    fn bound(&self) -> Result<sys::CUstream, DriverError> {
        self.stream.context().bind_to_thread().map(|()| self.stream.cu_stream())
    }
}

impl Transfer for Queue {
    unsafe fn upload(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<(), Error> {
        // SAFETY: the caller vouches for both sides, and the copy is done before this returns.
        unsafe { sys::cuMemcpyHtoDAsync_v2(to.addr() as _, from.cast(), bytes, self.bound()?) }.result()?;
        Ok(self.stream.synchronize()?)
    }

    unsafe fn download(&mut self, to: &mut [u8], from: *const u8) -> Result<(), Error> {
        // Waiting inside the copy would hold up the other stream's calls to the driver.
        self.stream.synchronize()?;
        // SAFETY: the caller vouches for the source, and the copy is done before this returns.
        unsafe { result::memcpy_dtoh_async(to, from.addr() as _, self.bound()?) }?;
        Ok(self.stream.synchronize()?)
    }

    unsafe fn clear(&mut self, start: *mut u8, bytes: usize) -> Result<(), Error> {
        // SAFETY: the caller vouches for the memory.
        Ok(unsafe { result::memset_d8_async(start.addr() as _, 0, bytes, self.bound()?) }?)
    }
}

impl Stream for Queue {
    unsafe fn launch(&mut self, entry_point: &str, threads: u32, launch: &Launch) -> Result<(), Error> {
        let (function, grid) =
            (self.functions.get(self.stream.context(), entry_point)?, (threads.div_ceil(BLOCK), 1, 1));
        let mut parameters = [std::ptr::from_ref(launch).cast_mut().cast()];
        // SAFETY: every entry point takes one `Launch`, which the driver copies at once; the caller vouches for it.
        Ok(unsafe { result::launch_kernel(function, grid, (BLOCK, 1, 1), 0, self.bound()?, &mut parameters) }?)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // A failure means that the work has ended too.
        let _ = self.stream.synchronize();
    }
}
