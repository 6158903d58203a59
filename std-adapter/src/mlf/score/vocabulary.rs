//! A number for each name, shared by names that count as the same.

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use crate::mlf::cause::Cause;

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// `None` for a name that is ignored.
    ids: HashMap<Vec<u8>, Option<u32>, RandomState>,
    names: Vec<Vec<u8>>,
}

impl Vocabulary {
    /// In each pair of `same`, the second is read as the first.
    pub fn new(ignore: &[Vec<u8>], same: &[(Vec<u8>, Vec<u8>)]) -> Result<Self, Cause> {
        let mut read_as = HashMap::<_, _, RandomState>::default();
        for (name, other) in same.iter().filter(|(name, other)| name != other) {
            if read_as.insert(other, name).is_some_and(|it| it != name) {
                return Err(Cause::BadOption(
                    "a name is to be read as two others: the name that is kept comes first",
                ));
            }
        }
        let mut vocabulary = Self::default();
        let ignored = ignore.iter().map(|name| (name.clone(), None));
        vocabulary.ids.extend(ignored);
        for &other in read_as.keys() {
            let chain = std::iter::successors(Some(other), |name| read_as.get(name).copied());
            let chain: Vec<_> = chain.take(read_as.len() + 1).collect();
            let last = chain[chain.len() - 1];
            if read_as.contains_key(last) {
                return Err(Cause::BadOption(
                    "names are to be read as each other, in a circle",
                ));
            }
            let is_ignored = chain.iter().any(|name| ignore.contains(name));
            let id = vocabulary.id(last).filter(|_| !is_ignored);
            vocabulary.ids.insert(other.clone(), id);
        }
        Ok(vocabulary)
    }

    #[inline]
    pub fn id(&mut self, name: &[u8]) -> Option<u32> {
        match self.ids.get(name) {
            Some(&id) => id,
            None => Some(self.add(name)),
        }
    }

    #[cold]
    fn add(&mut self, name: &[u8]) -> u32 {
        let id = u32::try_from(self.names.len()).expect("memory runs out before 2^32 names");
        self.ids.insert(name.into(), Some(id));
        self.names.push(name.into());
        id
    }

    pub fn name(&self, id: u32) -> Vec<u8> {
        self.names[id as usize].clone()
    }
}
